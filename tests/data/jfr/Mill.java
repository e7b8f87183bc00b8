import java.util.concurrent.locks.LockSupport;

/** Computes, allocates, waits for a monitor and parks. Usage: Mill ROUNDS */
public class Mill {
    static final Object door = new Object();
    static volatile Object kept;
    static long sum;

    static void grind() {
        for (int i = 0; i < 300_000; i++) sum = sum * 31 + i;
    }

    static void fill() {
        for (int i = 0; i < 8; i++) kept = new long[16384];
    }

    static void enter() {
        synchronized (door) { LockSupport.parkNanos(25_000_000); }
    }

    static void descend(int depth) {
        if (depth > 0) descend(depth - 1);
        else LockSupport.parkNanos(25_000_000);
    }

    static class Porter extends Thread {
        public void run() { enter(); }
    }

    public static void main(String[] args) throws Exception {
        for (int round = Integer.parseInt(args[0]); round > 0; round--) {
            for (int i = 0; i < 200; i++) grind();
            fill();
            Thread porter = new Porter();
            porter.setName("porter \u00e9\ud835\udc00");
            porter.start();
            enter();
            porter.join();
        }
        descend(70);
    }
}
