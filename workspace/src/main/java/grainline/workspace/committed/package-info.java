/** The lists that a team keeps under version control. */
package grainline.workspace.committed;
