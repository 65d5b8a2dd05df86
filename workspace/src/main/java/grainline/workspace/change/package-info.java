/** What a comparison needs from the workspace: accepted changes, what-if edits and measurement. */
package grainline.workspace.change;
