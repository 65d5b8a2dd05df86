/** JSON, read and written. */
package grainline.io.json;
