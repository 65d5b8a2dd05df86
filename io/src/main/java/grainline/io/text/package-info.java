/** Text decoded from bytes, and escaped for where it is written. */
package grainline.io.text;
