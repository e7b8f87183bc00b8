import java.nio.file.Files;
import java.nio.file.Paths;

/** Scenes MILLISECONDS: of the work, three parts are under heavy and one under light. */
public class Scenes {
	static long sink;

	static long step(long value) {
		return value * 6364136223846793005L + (value >>> 7) + 1;
	}

	static void spin(int turns) {
		for (int i = 0; i < turns; i++)
			sink = step(sink);
	}

	static void heavy() {
		spin(6_000_000);
	}

	static void light() {
		spin(2_000_000);
	}

	public static void main(String[] arguments) throws Exception {
		Files.write(Paths.get("ready"), new byte[0]);
		for (long end = System.nanoTime() + Long.parseLong(arguments[0]) * 1_000_000; System.nanoTime() < end;) {
			heavy();
			light();
		}
	}
}
