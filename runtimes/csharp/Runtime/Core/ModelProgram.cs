using System;

namespace BodyLanguage
{
    /// <summary>What a program remembers of one person from one frame to the next.</summary>
    internal sealed class ProgramState
    {
        public double[] Kept, Delayed;
        public long Frame;

        public void Clear()
        {
            Array.Clear(Kept, 0, Kept.Length);
            Array.Clear(Delayed, 0, Delayed.Length);
            Frame = 0;
        }
    }

    /// <summary>
    /// Interprets a model's program: its features, learner, smoothing, gestures, scores and
    /// triggers. All people share its registers, and each has a ProgramState.
    /// </summary>
    internal sealed class ModelProgram
    {
        const int MostNumbers = 10000000;

        /// <summary>The caller writes a frame's inputs here.</summary>
        public readonly double[] Inputs;

        /// <summary>
        /// These are the inputs, the state, the constants and each step's results.
        /// </summary>
        readonly Register[] registers;
        readonly Register[] inputRegisters, stateRegisters, nextState;
        readonly Step[] steps;
        int registersUsed, delayedCount;

        public ModelProgram(Json data)
        {
            registers = new Register[Count(data["registers"])];
            for (int n = 0; n < registers.Length; n++) registers[n] = new Register();
            Inputs = new double[Count(data["inputs"])];
            nextState = data["next_state"].Each(Register);
            inputRegisters = Reserve(Inputs.Length);
            stateRegisters = Reserve(nextState.Length);
            double[] constants = data["constants"].Numbers();
            Load(Reserve(constants.Length), constants);
            steps = data["steps"].Each(ReadStep);
        }

        /// <summary>Return the register with this number, or throw if there is none.</summary>
        public Register Register(Json number) => (uint)number.Integer < registers.Length
            ? registers[number.Integer]
            : throw Json.Expected("a register");

        /// <summary>Return the state with which a person starts.</summary>
        public ProgramState FreshState() => new ProgramState
        {
            Kept = new double[nextState.Length], Delayed = new double[delayedCount],
        };

        /// <summary>Run one frame on the `Inputs`, and advance a person's state.</summary>
        public void Run(ProgramState state)
        {
            Load(inputRegisters, Inputs);
            Load(stateRegisters, state.Kept);
            foreach (Step step in steps) step.Run(state);
            Store(nextState, state.Kept);
            state.Frame++;
        }

        public static void Store(Register[] from, double[] numbers)
        {
            for (int n = 0; n < from.Length; n++) numbers[n] = from[n].Value;
        }

        static void Load(Register[] into, double[] numbers)
        {
            for (int n = 0; n < into.Length; n++) into[n].Value = numbers[n];
        }

        Step ReadStep(Json data)
        {
            Register[] results = Reserve(Count(data["count"])), a = data["a"].Each(Register);
            switch (data["op"].Text)
            {
                case "MatMul":
                    double[] weights = data["numbers"].Numbers();
                    if (weights.Length != (long)a.Length * results.Length)
                        throw Json.Expected("a weight");
                    if (a.Length < WideMatMulStep.BlockSize)
                        return new NarrowMatMulStep(a, weights, results);
                    return new WideMatMulStep(a, weights, results);
                case "Trees":
                    return new TreesStep(a, data, results);
                case "Delay":
                    int frames = Count(data["frames"]), firstDelayed = delayedCount;
                    delayedCount = Count(new Json(delayedCount + frames));
                    return new DelayStep(a, results, firstDelayed, frames);
                default:
                    return new ElementwiseStep(this, data, results);
            }
        }

        /// <summary>Return the next `count` free registers.</summary>
        Register[] Reserve(int count)
        {
            if (registersUsed + count > registers.Length) throw Json.Expected("a free register");
            var reserved = new Register[count];
            Array.Copy(registers, registersUsed, reserved, 0, count);
            registersUsed += count;
            return reserved;
        }

        static int Count(Json number) =>
            (uint)number.Integer <= MostNumbers ? number.Integer : throw Json.Expected("a count");
    }
}
