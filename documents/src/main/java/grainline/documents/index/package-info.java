/**
 * Keeps the library up to date with a snapshot: which files are documents, where their links lead,
 * and what they name in the data.
 */
package grainline.documents.index;
