/** What a table and a number mean, worked out from the stored SQL when somebody asks. */
package grainline.workspace.meaning;
