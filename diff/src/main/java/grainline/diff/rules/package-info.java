/**
 * The rules of {@code check}, one in each file. {@link grainline.diff.rules.Findings} runs them.
 */
package grainline.diff.rules;
