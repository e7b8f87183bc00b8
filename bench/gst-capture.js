// A made-up GstShark run of any length, as a debug log and as a CTF folder.
import fs from "node:fs";
import path from "node:path";

const ELEMENTS = ["capsfilter0", "queue0", "videoconvert0", "videoscale0", "queue1", "x264enc0", "h264parse0"];
const FPS = 30;
const FRAME_NS = 33_333_333;
const CORES = 4;

/**
 * @typedef {"string" | "time" | "uint" | "guint64" | "flags"} FieldType
 * @typedef {{id: number, ctfName?: string, fields: Record<string, FieldType>}} Tracer
 * @typedef {{name: string, timeNs: number, values: (string | number)[]}} TraceEvent
 */

/** All but cpuusage, whose fields differ between log and CTF. @type {Record<string, Tracer>} */
const TRACERS = {
	proctime: { id: 2, fields: { element: "string", time: "time" } },
	interlatency: { id: 3, fields: { from_pad: "string", to_pad: "string", time: "time" } },
	framerate: { id: 4, fields: { pad: "string", fps: "uint" } },
	scheduletime: { id: 5, ctfName: "scheduling", fields: { pad: "string", time: "time" } },
	queuelevel: {
		id: 6,
		fields: {
			queue: "string", size_bytes: "uint", max_size_bytes: "uint", size_buffers: "uint", max_size_buffers: "uint",
			size_time: "time", max_size_time: "time",
		},
	},
	bitrate: { id: 7, fields: { pad: "string", bitrate: "guint64" } },
	buffer: {
		id: 8,
		fields: {
			pad: "string", pts: "time", dts: "time", duration: "time", offset: "guint64", offset_end: "guint64",
			size: "guint64", flags: "flags", refcount: "uint",
		},
	},
};

/** The events of one frame, and once a second those of the periodic tracers. @param {number} frame */
function frameEvents(frame) {
	/** @type {TraceEvent[]} */
	const events = [];
	const startNs = (frame + 1) * FRAME_NS;
	let ageNs = 0;
	/** @param {string} name @param {(string | number)[]} values */
	const add = (name, ...values) => events.push({ name, timeNs: startNs + ageNs, values });
	ELEMENTS.forEach((element, i) => {
		const pad = `${element}_src`;
		const workNs = 20_000 + ((frame * 7919 + i * 104_729) % (400_000 * (i + 1)));
		ageNs += workNs;
		add("interlatency", "videotestsrc0_src", pad, ageNs);
		add("proctime", element, workNs);
		add("scheduletime", pad, FRAME_NS + workNs);
		add("buffer", `${element}:src`, startNs, startNs, FRAME_NS, frame, frame + 1, 691_200, 0, 1);
		if (element.startsWith("queue")) add("queuelevel", element, 691_200, 10_485_760, 1, 200, FRAME_NS, 1e9);
		if (frame % FPS === 0) {
			add("framerate", pad, FPS);
			add("bitrate", pad, 691_200 * 8 * FPS);
		}
	});
	if (frame % FPS === 0) add("cpuusage", ...Array.from({ length: CORES }, (_, core) => (frame + core * 25.5) % 100));
	return events;
}

/** @param {number} ns */
function clock(ns) {
	const seconds = Math.floor(ns / 1e9);
	/** @param {number} value @param {number} width */
	const pad = (value, width) => String(Math.floor(value)).padStart(width, "0");
	return `${Math.floor(seconds / 3600)}:${pad((seconds / 60) % 60, 2)}:${pad(seconds % 60, 2)}.${pad(ns % 1e9, 9)}`;
}

/** @param {TraceEvent} event */
function logLines({ name, timeNs, values }) {
	const start = `${clock(timeNs)} 13568 0x5634101736a0 TRACE             GST_TRACER :0:: ${name}`;
	if (name === "cpuusage") {
		return values.map((load, core) => `${start}, number=(uint)${core}, load=(double)${Number(load).toFixed(6)};\n`).join("");
	}
	const fields = Object.entries(TRACERS[name].fields).map(([key, type], i) => {
		if (type === "time") return `${key}=(string)${clock(Number(values[i]))}`;
		return `${key}=(${type === "flags" ? "string" : type})${values[i]}`;
	});
	return `${start}, ${fields.join(", ")};\n`;
}

/** The bytes of a number in CTF. @param {string} key @param {FieldType} type */
function sizeOf(key, type) {
	return (type === "uint" && key !== "fps") || type === "flags" ? 4 : 8;
}

/** Returns where the event ends. @param {Buffer} bytes @param {number} at @param {TraceEvent} event */
function encodeEvent(bytes, at, { name, timeNs, values }) {
	at = bytes.writeUInt16LE(name === "cpuusage" ? 1 : TRACERS[name].id, at);
	at = bytes.writeUInt32LE(Math.floor(timeNs / 1000) % 2 ** 32, at);
	if (name === "cpuusage") return values.map(Number).reduce((end, load) => bytes.writeFloatLE(load, end), at);
	Object.entries(TRACERS[name].fields).forEach(([key, type], i) => {
		const value = values[i];
		if (typeof value === "string") at += bytes.write(`${value}\0`, at);
		else if (sizeOf(key, type) === 4) at = bytes.writeUInt32LE(value, at);
		else at = bytes.writeBigUInt64LE(BigInt(value), at);
	});
	return at;
}

function metadata() {
	/** @param {number} bytes */
	const integer = (bytes, more = "") => `integer { size = ${bytes * 8}; align = 8; ${more}}`;
	/** @param {string} name @param {number} id @param {string[]} fields */
	const event = (name, id, fields) =>
		`event { name = ${name}; id = ${id}; stream_id = 0; fields := struct { ${fields.join(" ")} }; };`;
	const stamp = integer(8, "map = clock.monotonic.value; ");
	const load = "floating_point { exp_dig = 8; mant_dig = 24; align = 8; }";
	return [
		"/* CTF 1.8 */",
		"trace { major = 1; minor = 8; byte_order = le; packet.header := struct {",
		`	${integer(4)} magic; ${integer(1)} unused[16]; ${integer(4)} stream_id; }; };`,
		"clock { name = monotonic; freq = 1000000; };",
		`stream { id = 0; packet.context := struct { ${stamp} timestamp_begin; ${stamp} timestamp_end; };`,
		`	event.header := struct { enum : ${integer(2)} { compact = 0 ... 65534, extended = 65535 } id;`,
		`		variant <id> { struct { ${integer(4)} timestamp; } compact;`,
		`			struct { ${integer(4)} id; ${integer(8)} timestamp; } extended; } v; }; };`,
		"event { name = init; id = 0; stream_id = 0; };",
		event("cpuusage", 1, Array.from({ length: CORES }, (_, core) => `${load} _cpu${core};`)),
		...Object.entries(TRACERS).map(([name, { id, ctfName, fields }]) =>
			event(ctfName ?? name, id, Object.entries(fields).map(([key, type]) =>
				`${type === "string" ? type : integer(sizeOf(key, type))} _${key};`))),
		"",
	].join("\n");
}

/**
 * Write `head`, then frames until the file has `size` bytes.
 * @param {string} file
 * @param {number} size
 * @param {Buffer} head
 * @param {(events: TraceEvent[]) => Buffer} encode
 */
function writeFrames(file, size, head, encode) {
	const fd = fs.openSync(file, "w");
	let written = fs.writeSync(fd, head);
	for (let frame = 0; written < size; frame++) written += fs.writeSync(fd, encode(frameEvents(frame)));
	fs.fsyncSync(fd); // so that writeback does not disturb a measurement
	fs.closeSync(fd);
	return file;
}

/** @param {string} file @param {number} size the least number of bytes */
export function writeLog(file, size) {
	return writeFrames(file, size, Buffer.alloc(0), (events) => Buffer.from(events.map(logLines).join("")));
}

/** The packet's header and the init event, after which the other events may be repeated. */
export const CTF_HEAD_SIZE = 54;

/** Returns the folder's datastream. @param {string} folder @param {number} size the least number of bytes */
export function writeCtf(folder, size) {
	fs.mkdirSync(folder);
	fs.writeFileSync(path.join(folder, "metadata"), metadata());
	const head = Buffer.alloc(CTF_HEAD_SIZE);
	head.writeUInt32LE(0xc1fc1fc1, 0);
	head.writeUInt16LE(0xffff, 40);
	const bytes = Buffer.alloc(1 << 16);
	return writeFrames(path.join(folder, "datastream"), size, head, (events) =>
		bytes.subarray(0, events.reduce((at, event) => encodeEvent(bytes, at, event), 0)));
}
