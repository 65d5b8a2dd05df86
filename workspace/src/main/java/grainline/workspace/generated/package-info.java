/**
 * Names and summaries that a model wrote, and people's corrections. They feed no structural fact.
 */
package grainline.workspace.generated;
