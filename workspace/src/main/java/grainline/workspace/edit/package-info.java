/** Patches to the workspace's own files: drafted, tried on an overlay, and written all at once. */
package grainline.workspace.edit;
