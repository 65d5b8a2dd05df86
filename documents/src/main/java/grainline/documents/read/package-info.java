/**
 * Turns the bytes of one file into documents with sections and links. One reader for each format.
 */
package grainline.documents.read;
