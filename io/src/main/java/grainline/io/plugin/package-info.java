/** Loads the libraries that {@code grainline add} installs. */
package grainline.io.plugin;
