package grainline.sources.runs;

import grainline.core.Code;
import grainline.core.Diagnostic;
import grainline.core.Location;
import grainline.io.snapshot.Snapshot;
import grainline.sources.FileKind;
import grainline.sources.LinkContext;
import grainline.sources.Source;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The jobs, datasets and runs that saved OpenLineage events report. */
public final class OpenLineageSource implements Source {
  @Override
  public boolean watches(String path) {
    return FileKind.Form.of(path) == FileKind.Form.JSON;
  }

  @Override
  public void link(Snapshot snapshot, LinkContext linking) {
    Map<List<String>, List<JobLinker.Report>> byJob = new LinkedHashMap<>();
    for (String path : linking.files(FileKind.OPENLINEAGE)) {
      Events events =
          linking
              .read(path, Events.class, file -> Events.parse(snapshot.text(file)))
              .orElse(new Events(List.of(), List.of()));
      for (Events.Event event : events.events()) {
        byJob
            .computeIfAbsent(
                List.of(event.job().namespace(), event.job().name()), job -> new ArrayList<>())
            .add(new JobLinker.Report(event, path));
      }
      if (!events.badLines().isEmpty()) {
        int more = events.badLines().size() - 1;
        linking.add(
            Diagnostic.problem(
                "",
                Code.UNREADABLE,
                new Location(path, events.badLines().getFirst()),
                "this line is not JSON" + (more == 0 ? "" : ", nor are " + more + " more"),
                "Fix or remove it. The other events were read."));
      }
    }
    JobLinker linker = new JobLinker(linking);
    byJob.values().forEach(linker::outputs);
    byJob.values().forEach(linker::link);
  }
}
