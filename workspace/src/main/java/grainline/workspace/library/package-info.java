/** The workspace's documents as every tool sees them. */
package grainline.workspace.library;
