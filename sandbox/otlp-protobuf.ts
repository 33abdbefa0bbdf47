// Decodes an OTLP trace export from protobuf into the form of OTLP JSON.
import protobuf from "protobufjs";
import type { JsonObject } from "../engine/transcript.ts";

/** The fields that the OTLP reader uses. The decoder skips all others. */
const SCHEMA = `
  syntax = "proto3";
  message ExportRequest { repeated ResourceSpans resource_spans = 1; }
  message ResourceSpans { repeated ScopeSpans scope_spans = 2; }
  message ScopeSpans { repeated Span spans = 2; }
  message Span {
    bytes trace_id = 1; bytes span_id = 2; bytes parent_span_id = 4; string name = 5;
    fixed64 start_time_unix_nano = 7; fixed64 end_time_unix_nano = 8;
    repeated KeyValue attributes = 9; repeated Event events = 11; Status status = 15;
  }
  message Event { string name = 2; repeated KeyValue attributes = 3; }
  message Status { string message = 2; int32 code = 3; }
  message KeyValue { string key = 1; AnyValue value = 2; }
  message AnyValue {
    oneof value {
      string string_value = 1; bool bool_value = 2; int64 int_value = 3; double double_value = 4;
      ArrayValue array_value = 5; KeyValueList kvlist_value = 6; bytes bytes_value = 7;
    }
  }
  message ArrayValue { repeated AnyValue values = 1; }
  message KeyValueList { repeated KeyValue values = 1; }
`;
const EXPORT_REQUEST = protobuf.parse(SCHEMA).root.lookupType("ExportRequest");

/** Ids are returned in Base64, where OTLP JSON has hex. */
export const decodeExportRequest = (body: Uint8Array): JsonObject =>
  EXPORT_REQUEST.toObject(EXPORT_REQUEST.decode(body), { longs: String, bytes: String });
