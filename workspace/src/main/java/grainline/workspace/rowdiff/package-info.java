/** Compares the rows that two revisions of a model give, inside the warehouse. */
package grainline.workspace.rowdiff;
