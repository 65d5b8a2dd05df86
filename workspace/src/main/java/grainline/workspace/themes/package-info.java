/** Groups documents into themes, and keeps their history. */
package grainline.workspace.themes;
