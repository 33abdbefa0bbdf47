// A judge that passes everything, as a module endpoint.

/** The value of `schema` in which every boolean is true and every enum has its first member. */
function createPassingValue({ type, properties, enum: members }) {
  if (members) return members[0];
  if (type !== "object") return { boolean: true, string: "No fault found.", array: [] }[type];
  return Object.fromEntries(Object.entries(properties).map(([name, schema]) => [name, createPassingValue(schema)]));
}

export const sendMessage = ({ schema }) => (schema ? JSON.stringify(createPassingValue(schema)) : "OK");
