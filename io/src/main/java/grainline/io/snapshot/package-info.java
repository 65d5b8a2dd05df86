/** The files of one revision: the working tree, a git tree, or either with edits laid over it. */
package grainline.io.snapshot;
