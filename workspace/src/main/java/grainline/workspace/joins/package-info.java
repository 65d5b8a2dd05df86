/** Finds, checks and ranks the ways to join two tables. */
package grainline.workspace.joins;
