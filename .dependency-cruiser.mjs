/** A directory may import from itself and from earlier layers only. docs/architecture.md describes each one. */
const LAYERS = [
  ["engine"],
  ["platform"],
  ["inspections", "store", "providers"],
  ["calls", "sandbox", "config", "reports"],
  ["runner", "sample"],
  ["activities", "workflows"],
  ["workers"],
  ["client"],
  ["service"],
  ["cli"],
];

const toPattern = (directories) => `^(${directories.join("|")})/`;

const layerRules = LAYERS.flatMap((layer, index) =>
  layer.map((directory) => ({
    name: `layer-${directory}`,
    severity: "error",
    from: { path: toPattern([directory]) },
    to: {
      path: toPattern([...LAYERS.slice(index).flat(), "scripts", "bench"]),
      // A workflow is typed by the activities that it calls.
      pathNot: toPattern(directory === "workflows" ? layer : [directory]),
    },
  })),
);

export default {
  forbidden: [
    ...layerRules,
    { name: "no-cycles", severity: "error", from: {}, to: { circular: true } },
    {
      name: "engine-has-no-io",
      severity: "error",
      from: { path: "^engine/" },
      to: { path: "^(fs|net|https?|child_process)(/|$)" },
    },
    {
      name: "temporal-only-in-wrappers",
      severity: "error",
      from: { path: toPattern(LAYERS.slice(0, 5).flat()) },
      to: { path: "@temporalio/" },
    },
    {
      name: "sql-only-in-store",
      severity: "error",
      from: { pathNot: "^store/" },
      to: { path: "(^|node_modules/)(kysely|pg|(node:)?sqlite)(/|$)" },
    },
  ],
  options: {
    parser: "swc",
    exclude: "^(dist|schemas|test)/",
    doNotFollow: { path: "node_modules" },
    preserveSymlinks: true,
  },
};
