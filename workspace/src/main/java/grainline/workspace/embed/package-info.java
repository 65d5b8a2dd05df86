/** Sentence embeddings on the CPU, for those who have run {@code grainline add embeddings}. */
package grainline.workspace.embed;
