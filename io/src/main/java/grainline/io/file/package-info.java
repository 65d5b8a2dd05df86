/** Writing files, and explaining why one could not be used. */
package grainline.io.file;
