/** The entry point over HTTP: who may ask, which routes there are, and their schema. */
package grainline.app.http;
