/** Renames a column or a model in all that the workspace holds. */
package grainline.workspace.edit.rename;
