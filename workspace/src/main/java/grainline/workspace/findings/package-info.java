/** The findings that people and agents have saved. */
package grainline.workspace.findings;
