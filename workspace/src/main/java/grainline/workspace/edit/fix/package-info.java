/** Drafts and verifies the fixes of findings, and what can be written down in dbt's properties. */
package grainline.workspace.edit.fix;
