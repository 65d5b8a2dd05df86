/** The graph and the findings in DataHub's terms. */
package grainline.workspace.datahub;
