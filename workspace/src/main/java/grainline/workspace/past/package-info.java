/** What has happened to a node over time, for the web page to draw. */
package grainline.workspace.past;
