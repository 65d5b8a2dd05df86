/** The one client through which Grainline calls a service's JSON API. */
package grainline.io.http;
