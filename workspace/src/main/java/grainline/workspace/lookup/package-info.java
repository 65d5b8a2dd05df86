/** From the names in a request to nodes, and from nodes to the entries of an answer. */
package grainline.workspace.lookup;
