/** Ranks nodes and passages of documents by their words. */
package grainline.workspace.search;
