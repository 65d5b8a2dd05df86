package grainline.sources.identity;

import grainline.core.Owner;
import grainline.io.yaml.Yaml;
import java.util.ArrayList;
import java.util.List;

/** Reads owners in each of the ways that people write them in YAML. */
public final class Owners {
  private Owners() {}

  /** The {@code owner} and {@code owners} of a mapping: names, addresses, or mappings with both. */
  public static List<Owner> of(Yaml holder, String source) {
    List<Owner> owners = new ArrayList<>();
    for (Yaml written : List.of(holder.get("owner"), holder.get("owners"))) {
      for (Yaml owner : written.isList() ? written.items() : List.of(written)) {
        String contact =
            String.join(
                ", ", owner.get("email").or(owner.get("slack")).or(owner.get("contact")).texts());
        String name = owner.get("name").or(owner.get("team")).or(owner).textOr(contact).strip();
        if (!name.isEmpty()) {
          owners.add(
              new Owner(name, contact.isEmpty() && name.contains("@") ? name : contact, source));
        }
      }
    }
    return owners;
  }
}
