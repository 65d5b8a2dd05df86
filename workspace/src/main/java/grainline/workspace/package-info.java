/** One workspace in use: its stores, its caches and the services that tools ask. */
package grainline.workspace;
