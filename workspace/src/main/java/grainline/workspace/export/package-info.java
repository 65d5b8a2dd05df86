/** Writes the graph in the formats of other programs. */
package grainline.workspace.export;
