/**
 * Judges a model's joins and keys by what the rest of its project says was meant. This runs when a
 * question is asked and is never cached, since a model's analysis must not depend on its readers.
 */
package grainline.compiler.intent;
