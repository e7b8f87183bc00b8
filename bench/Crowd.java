import java.util.ArrayList;
import java.util.concurrent.locks.LockSupport;

/** Threads that allocate and park on many different stacks, to fill a flight recording. Usage: Crowd ROUNDS */
public class Crowd {
    static volatile Object kept;

    static void left(int path) { step(path); }

    static void right(int path) { step(path); }

    static void step(int path) {
        if (path == 1) {
            for (int i = 0; i < 200; i++) kept = new long[64];
            LockSupport.parkNanos(1000);
        } else if (path % 2 == 0) {
            left(path / 2);
        } else {
            right(path / 2);
        }
    }

    public static void main(String[] args) throws Exception {
        int rounds = Integer.parseInt(args[0]);
        ArrayList<Thread> threads = new ArrayList<>();
        for (int i = 0; i < 4; i++) {
            threads.add(new Thread(() -> { for (int round = 0; round < rounds; round++) step(1 + round % 4096); }));
            threads.get(i).start();
        }
        for (Thread thread : threads) thread.join();
    }
}
