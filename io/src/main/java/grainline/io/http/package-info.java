/** The one HTTP client, and calls of a JSON API through it. */
package grainline.io.http;
