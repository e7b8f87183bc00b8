import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { report, sample, SPIKE } from "../browser/tools.js";
import { load, part } from "./load.js";

function seeded(seed) {
	return (limit) => (seed = (seed * 48271) % 2147483647) % limit;
}

/** Three threads and two events, with recursion, lines and waits. */
function randomCapture(random) {
	return Array.from({ length: 150 }, (_, i) => {
		const frames = Array.from({ length: 1 + random(6) }, () => `f${random(4)}${random(5) ? ` ${"ab"[random(2)]}.c:${1 + random(3)}` : ""}`);
		const [thread, waits] = [["a 1/1", "b 1/2", "c 3/3"][random(3)], i % 9 === 4];
		if (i && !random(5)) return sample(thread, i / 100, 2 + random(9), "page-faults", frames);
		return sample(thread, i / 100, (1 + random(waits ? 400 : 9)) * 1e6, "cpu-clock", waits ? [...frames, "[waiting]"] : frames);
	}).join("");
}

function randomTrace(random) {
	const events = [1, 2].flatMap((tid) =>
		Array.from({ length: 20 }, (_, i) => [
			{ ph: "X", pid: 1, tid, name: `outer${random(3)}`, ts: i * 80000, dur: 60000 },
			{ ph: "X", pid: 1, tid, name: `inner${random(3)}`, ts: i * 80000 + random(3) * 10000, dur: 30000 },
		]),
	);
	return JSON.stringify(events.flat());
}

function tablesOf({ model, stateOf }, fragment) {
	const state = stateOf(fragment);
	const { root } = model.view(state);
	const { self, total } = model.functions(state, root);
	const names = [...total[0].keys()].filter((name) => total[0][name]);
	const lines = names.flatMap((name) => [...model.linesOf(state, root, name)].map((each) => [model.names.full(name), each.file, each.line || "", each.self, each.total].join()));
	return [names.map((name) => [model.names.full(name), self[0][name], total[0][name]].join()).sort(), lines.sort()];
}

describe("the viewer's model", () => {
	it("has the functions and lines of fg-report under any selection", () => {
		const random = seeded(7);
		for (let round = 0; round < 12; round++) {
			const input = round % 4 === 3 ? randomTrace(random) : randomCapture(random);
			const viewer = load(input);
			for (let choice = 0; choice < 4; choice++) {
				const from = random(100);
				const range = `${from / 100}-${(from + 20 + random(30)) / 100}`;
				const weight = round % 4 === 3 ? "time" : ["cpu-clock", "page-faults", "samples"][random(3)];
				const thread = random(2) ? [] : ["--thread", "2"];
				const flags = ["--time-range", range, "--weight", weight, ...thread];
				const printed = [
					report("flat", input, ...flags).map((row) => [row.function, row.self, row.total].join()),
					report("lines", input, ...flags).map((row) => [row.function, row.file, row.line, row.self, row.total].join()),
				];
				const fragment = `t=${range}&weight=${weight}${thread.length ? "&threads=2" : ""}`;
				assert.deepEqual(tablesOf(viewer, fragment), printed.map((rows) => rows.sort()), `${round}: ${fragment}`);
			}
		}
	});

	it("puts all of the weight into lanes, in frames that do not overlap", () => {
		const random = seeded(11);
		for (const input of [SPIKE, randomTrace(random)]) {
			const { model, stateOf } = load(input, "--flamechart");
			const view = model.view(stateOf(""));
			const totals = new Map();
			for (const pending = [view.root]; pending.length; ) {
				const frame = pending.pop();
				const children = view.children(frame);
				if (frame.name >= 0) totals.set(frame.name, (totals.get(frame.name) ?? 0) + view.self(frame));
				for (const [i, child] of children.entries()) {
					assert.ok(child.start >= frame.start && child.start + child.width <= frame.start + frame.width || frame === view.root);
					assert.ok(!i || frame === view.root || child.start >= children[i - 1].start + children[i - 1].width);
				}
				pending.push(...children);
			}
			const shown = [...totals].map(([name, self]) => `${model.names.full(name)} ${self}`);
			assert.deepEqual(shown.sort(), report("flat", input).map((row) => `${row.function} ${row.self}`).sort());
		}
	});

	it("spreads all of the weight over the strip", () => {
		const { samples } = load(SPIKE).model;
		const rows = { rowOf: new Int32Array(samples.threads.length), count: 1 };
		for (const bins of [1, 7, 500, 9000]) {
			const sum = part("histogram")(samples, 0, samples.whole, bins, rows, null).reduce((a, b) => a + b);
			assert.equal(Math.round(sum / 1e3), 30250000);
		}
	});

	it("reads back the links that it writes, and ignores nonsense", () => {
		const { states, stateOf } = load(SPIKE);
		const link = "table=1&order=weight&only=new&open=heat&weight=samples&t=1.5-2&vs=7-8.25&view=1-9&threads=10/12&q=a%2B&lines=parse";
		assert.equal(states.toFields(stateOf(link)).join("&"), link);
		assert.equal(states.toFields(stateOf("t=9-3&vs=rest&view=40-50&threads=99&weight=x&open=y&column=1&only=new")).join("&"), "");
		assert.equal(states.toFields(stateOf("t=29-")).join("&"), "t=29-30");
	});

	it("visits every match once, widest first", () => {
		const random = seeded(3);
		const { model, stateOf } = load(randomCapture(random));
		for (const fragment of ["s=f1", "s=f1&reverse=1", "s=f1&order=time"]) {
			const state = stateOf(fragment);
			const view = model.view(state);
			const all = (frame) => [frame, ...[...view.children(frame)].flatMap(all)];
			const matching = all(view.root).filter((frame) => model.names.full(frame.name) === "f1");
			const tour = new (part("MatchTour"))(view, model.matches(state));
			const widths = matching.map(() => tour.step(1).width);
			assert.deepEqual(widths, matching.map(({ width }) => width).sort((a, b) => b - a));
			assert.equal(tour.place, `${matching.length} of ${matching.length}`);
		}
	});

	it("keeps a function's own name in every form of its label", () => {
		for (const [name, own] of [
			["void com.sun.tools.javac.tree.JCTree$JCBlock.accept(com.sun.tools.javac.tree.JCTree$Visitor)", "accept"],
			["java.util.Map com.shop.Cart.items", "items"],
			["boolean java.lang.String.equals", "equals"],
			["byte[] java.util.Arrays.copyOf", "copyOf"],
			["void java.util.HashMap.<init>()", "HashMap.<init>"],
			["Ljava/util/HashMap;::put", "put"],
			["java/util/HashMap.put (HashMap.java:618)", "put"],
			["std::vector<int, std::allocator<int> > ns::make<int>(char const*) const", "make"],
			["ns::Box::operator new(unsigned long)", "operator new"],
			["std::less<int>::operator()(int const&, int const&) const", "less::operator()"],
			["ns::Stream::operator<<", "operator<<"],
			["(anonymous namespace)::parse.cold", "parse.cold"],
			["ns::Engine<unsigned long>::run (engine.cc:34)", "run"],
			["<alloc::vec::Vec<T> as core::ops::Drop>::drop", "drop"],
			["app::serve::{{closure}}", "serve::{{closure}}"],
			["github.com/acme/shop.(*Cart).Total", "Total"],
			["main.serve.func1", "serve.func1"],
			["sort.By[go.shape.struct { X int }]", "By"],
			["Shelf.light (work.py)", "light"],
			["<module> (/srv/app/work.py:12)", "<module>"],
			["JS:*checkSource /srv/lib/tsc.js:120:9", "checkSource"],
			["JS:~ node:internal/main/run_main_module:1:1", "run_main_module:1:1"],
			["Cart#total - /srv/lib/cart.rb:7", "total"],
			["_find_and_load (<frozen importlib._bootstrap>:1178)", "_find_and_load"],
			["JIT compiling void android.view.View.draw(int) (kind=Baseline)", "draw"],
			["ns::parse(int) [clone .cold]", "parse"],
			["Lock contention on a lock (owner tid: 0)", "Lock contention on a lock"],
			["Db->query", "query"],
			["libc.so.1`malloc", "malloc"],
			["-[NSView drawRect:]", "-[NSView drawRect:]"],
			["[libLLVM-14.so.1]", "[libLLVM-14.so.1]"],
			["Web Content", "Web Content"],
		]) {
			const forms = part("shorterForms")(name);
			assert.equal(forms.at(-1), own, name);
			for (const form of forms) assert.ok(form.includes(own.split("::").at(-1)), `${name}: ${form}`);
		}
	});
});
