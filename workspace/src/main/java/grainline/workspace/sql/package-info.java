/** Analyzes SQL that is in no model against the workspace. */
package grainline.workspace.sql;
