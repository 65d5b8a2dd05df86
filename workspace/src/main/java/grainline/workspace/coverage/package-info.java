/** Matches a column's values with the documents that name them. */
package grainline.workspace.coverage;
