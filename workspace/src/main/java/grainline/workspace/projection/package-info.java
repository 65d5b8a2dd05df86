/** The graph and the library as one labelled property graph, for Cypher and for exports. */
package grainline.workspace.projection;
