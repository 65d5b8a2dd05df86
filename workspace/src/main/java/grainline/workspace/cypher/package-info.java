/** Runs Cypher on a copy of the graph, in a process of its own. */
package grainline.workspace.cypher;
