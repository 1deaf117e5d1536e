// Detects silence from the microphone's level alone. No sound leaves this module.

const [SAMPLE_MS, SILENCE_MS] = [100, 1500];

/**
 * Measure the microphone's level ten times a second, until `signal` aborts.
 * @param {(level: number, silent: boolean) => void} onLevel Levels 0 to 1 span -60 dB to 0 dB.
 * @param {() => number} threshold Returns the level below which the speaker is silent.
 * @param {AbortSignal} signal
 */
export async function listen(onLevel, threshold, signal) {
  if (!navigator.mediaDevices)
    throw new Error("The page's address must start with https, or be localhost.");
  const stream = await navigator.mediaDevices.getUserMedia({ audio: { autoGainControl: false } });
  const context = new AudioContext();
  const analyser = new AnalyserNode(context, { fftSize: 4096 });
  context.createMediaStreamSource(stream).connect(analyser);
  const samples = new Float32Array(analyser.fftSize);
  let lastSpeech = performance.now();
  const timer = setInterval(() => {
    analyser.getFloatTimeDomainData(samples);
    const power = samples.reduce((sum, sample) => sum + sample * sample, 0) / samples.length;
    const level = Math.max(1 + Math.log10(power + 1e-12) / 6, 0);
    if (level >= threshold()) lastSpeech = performance.now();
    onLevel(level, performance.now() - lastSpeech > SILENCE_MS);
  }, SAMPLE_MS);
  const stop = () => {
    clearInterval(timer);
    for (const track of stream.getTracks()) track.stop();
    context.close();
  };
  if (signal.aborted) stop();
  else signal.addEventListener("abort", stop);
}
