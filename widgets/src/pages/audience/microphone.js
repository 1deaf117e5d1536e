// Whether anyone is speaking, from the microphone's level alone. No sound leaves this module.

const [LOOK_MS, PAUSE_MS] = [100, 1500];

/**
 * @param {(level: number, silent: boolean) => void} heard The level is from 0 to 1, over 60 dB.
 * @param {() => number} threshold
 * @param {AbortSignal} signal
 */
export async function listen(heard, threshold, signal) {
  if (!navigator.mediaDevices)
    throw new Error("It needs an address that starts with https, or is localhost.");
  const stream = await navigator.mediaDevices.getUserMedia({ audio: { autoGainControl: false } });
  const context = new AudioContext();
  const analyser = new AnalyserNode(context, { fftSize: 4096 });
  context.createMediaStreamSource(stream).connect(analyser);
  const samples = new Float32Array(analyser.fftSize);
  let spoke = performance.now();
  const timer = setInterval(() => {
    analyser.getFloatTimeDomainData(samples);
    const power = samples.reduce((sum, sample) => sum + sample * sample, 0) / samples.length;
    const level = Math.max(1 + Math.log10(power + 1e-12) / 6, 0);
    if (level >= threshold()) spoke = performance.now();
    heard(level, performance.now() - spoke > PAUSE_MS);
  }, LOOK_MS);
  const stop = () => {
    clearInterval(timer);
    for (const track of stream.getTracks()) track.stop();
    context.close();
  };
  if (signal.aborted) stop();
  else signal.addEventListener("abort", stop);
}
