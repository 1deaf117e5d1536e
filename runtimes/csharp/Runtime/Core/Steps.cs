using System;
using System.Collections.Generic;

namespace BodyLanguage
{
    /// <summary>
    /// One number of a program, and the operands from which it is worked out. Mono follows these
    /// references faster than it checks an array's bounds.
    /// </summary>
    internal sealed class Register
    {
        public double Value;
        public Register A, B, C;
    }

    /// <summary>One operator of a program, which works out some registers.</summary>
    internal abstract class Step
    {
        public abstract void Run(ProgramState state);
    }

    /// <summary>Applies one arithmetic operator to many registers.</summary>
    internal sealed class ElementwiseStep : Step
    {
        delegate void Operator(Register[] all);

        // Each operator has its own loop, which saves a call for each register.
        static readonly Dictionary<string, Operator> Operators = new Dictionary<string, Operator>
        {
            ["Add"] = all => { foreach (var x in all) x.Value = x.A.Value + x.B.Value; },
            ["Sub"] = all => { foreach (var x in all) x.Value = x.A.Value - x.B.Value; },
            ["Mul"] = all => { foreach (var x in all) x.Value = x.A.Value * x.B.Value; },
            ["Div"] = all => { foreach (var x in all) x.Value = x.A.Value / x.B.Value; },
            ["Pow"] = all => { foreach (var x in all) x.Value = Math.Pow(x.A.Value, x.B.Value); },
            ["Max"] = all =>
            {
                foreach (var x in all) x.Value = (x.A.Value > x.B.Value ? x.A : x.B).Value;
            },
            ["Min"] = all =>
            {
                foreach (var x in all) x.Value = (x.A.Value < x.B.Value ? x.A : x.B).Value;
            },
            ["Greater"] = all =>
            {
                foreach (var x in all) x.Value = x.A.Value > x.B.Value ? 1 : 0;
            },
            ["GreaterOrEqual"] = all =>
            {
                foreach (var x in all) x.Value = x.A.Value >= x.B.Value ? 1 : 0;
            },
            ["Where"] = all =>
            {
                foreach (var x in all) x.Value = (x.A.Value != 0 ? x.B : x.C).Value;
            },
            ["Abs"] = all => { foreach (var x in all) x.Value = Math.Abs(x.A.Value); },
            ["Sqrt"] = all => { foreach (var x in all) x.Value = Math.Sqrt(x.A.Value); },
            ["Exp"] = all => { foreach (var x in all) x.Value = Math.Exp(x.A.Value); },
            ["Log"] = all => { foreach (var x in all) x.Value = Math.Log(x.A.Value); },
            ["Tanh"] = all => { foreach (var x in all) x.Value = Math.Tanh(x.A.Value); },
            ["Sin"] = all => { foreach (var x in all) x.Value = Math.Sin(x.A.Value); },
            ["Cos"] = all => { foreach (var x in all) x.Value = Math.Cos(x.A.Value); },
            ["Atan"] = all => { foreach (var x in all) x.Value = Math.Atan(x.A.Value); },
        };

        readonly Operator apply;
        readonly Register[] results;

        public ElementwiseStep(ModelProgram program, Json data, Register[] results)
        {
            this.results = results;
            if (!Operators.TryGetValue(data["op"].Text, out apply))
                throw Json.Expected("a known operator");
            Register[] a = data["a"].Each(program.Register);
            Register[] b = data["b"].IsNull ? a : data["b"].Each(program.Register);
            Register[] c = data["c"].IsNull ? a : data["c"].Each(program.Register);
            if (a.Length != results.Length || b.Length != a.Length || c.Length != a.Length)
                throw Json.Expected("an operand");
            for (int n = 0; n < results.Length; n++)
            {
                results[n].A = a[n];
                results[n].B = b[n];
                results[n].C = c[n];
            }
        }

        public override void Run(ProgramState state) => apply(results);
    }

    /// <summary>Multiplies a few registers by a matrix of weights.</summary>
    internal sealed class NarrowMatMulStep : Step
    {
        sealed class Term
        {
            public Register Operand;
            public double Weight;
            public Term Next;
        }

        readonly Register[] results;
        readonly Term[] firstTerms;

        public NarrowMatMulStep(Register[] operands, double[] weights, Register[] results)
        {
            this.results = results;
            firstTerms = new Term[results.Length];
            for (int n = weights.Length - 1; n >= 0; n--)
            {
                int row = n / operands.Length;
                Register operand = operands[n % operands.Length];
                firstTerms[row] =
                    new Term { Operand = operand, Weight = weights[n], Next = firstTerms[row] };
            }
        }

        public override void Run(ProgramState state)
        {
            for (int n = 0; n < firstTerms.Length; n++)
            {
                double sum = 0;
                for (Term x = firstTerms[n]; x != null; x = x.Next)
                    sum += x.Operand.Value * x.Weight;
                results[n].Value = sum;
            }
        }
    }

    /// <summary>Multiplies many registers by a matrix of weights, eight at a time.</summary>
    internal sealed class WideMatMulStep : Step
    {
        public const int BlockSize = 8;

        struct Block
        {
            public double A, B, C, D, E, F, G, H;
        }

        readonly Register[] operands, results;
        readonly Block[] inputs, weights;

        public WideMatMulStep(Register[] given, double[] numbers, Register[] results)
        {
            this.results = results;
            inputs = new Block[(given.Length + BlockSize - 1) / BlockSize];
            weights = new Block[inputs.Length * results.Length];
            // The last block is filled up with zeros.
            operands = new Register[BlockSize * inputs.Length];
            for (int n = 0; n < operands.Length; n++)
                operands[n] = n < given.Length ? given[n] : new Register();
            var w = new double[operands.Length];
            for (int row = 0, block = 0; row < results.Length; row++)
            {
                Array.Copy(numbers, row * given.Length, w, 0, given.Length);
                for (int n = 0; n < w.Length; n += BlockSize)
                {
                    weights[block++] = new Block
                    {
                        A = w[n], B = w[n + 1], C = w[n + 2], D = w[n + 3],
                        E = w[n + 4], F = w[n + 5], G = w[n + 6], H = w[n + 7],
                    };
                }
            }
        }

        public override void Run(ProgramState state)
        {
            Gather(operands, inputs);
            for (int n = 0; n < results.Length; n++)
                results[n].Value = Dot(inputs, weights, n * inputs.Length);
        }

        static void Gather(Register[] from, Block[] blocks)
        {
            for (int block = 0, n = 0; block < blocks.Length; block++, n += BlockSize)
            {
                ref Block x = ref blocks[block];
                x.A = from[n].Value;
                x.B = from[n + 1].Value;
                x.C = from[n + 2].Value;
                x.D = from[n + 3].Value;
                x.E = from[n + 4].Value;
                x.F = from[n + 5].Value;
                x.G = from[n + 6].Value;
                x.H = from[n + 7].Value;
            }
        }

        static double Dot(Block[] inputs, Block[] weights, int firstWeight)
        {
            double sum = 0;
            for (int n = 0; n < inputs.Length; n++)
            {
                ref Block x = ref inputs[n];
                ref Block w = ref weights[firstWeight + n];
                sum += x.A * w.A + x.B * w.B + (x.C * w.C + x.D * w.D)
                    + (x.E * w.E + x.F * w.F + (x.G * w.G + x.H * w.H));
            }
            return sum;
        }
    }

    /// <summary>Gives a register's number as it was some frames ago.</summary>
    internal sealed class DelayStep : Step
    {
        readonly Register operand, result;
        readonly int firstDelayed, frames;

        public DelayStep(Register[] operands, Register[] results, int firstDelayed, int frames)
        {
            if (operands.Length != 1 || results.Length != 1 || frames < 1)
                throw Json.Expected("a delay");
            operand = operands[0];
            result = results[0];
            this.firstDelayed = firstDelayed;
            this.frames = frames;
        }

        public override void Run(ProgramState state)
        {
            int oldest = firstDelayed + (int)(state.Frame % frames);
            result.Value = state.Delayed[oldest];
            state.Delayed[oldest] = operand.Value;
        }
    }

    /// <summary>Adds up the leaves of decision trees. A node below 0 is a leaf.</summary>
    internal sealed class TreesStep : Step
    {
        readonly Register[] operands, results;
        readonly int[] below, above, roots;
        readonly double[] thresholds, leaves;

        public TreesStep(Register[] operands, Json data, Register[] results)
        {
            this.operands = operands;
            this.results = results;
            thresholds = data["numbers"].Numbers();
            leaves = data["leaves"].Numbers();
            below = data["b"].Each(ReadNode);
            above = data["c"].Each(ReadNode);
            roots = data["roots"].Each(ReadNode);
            int nodes = operands.Length;
            if (thresholds.Length != nodes || below.Length != nodes || above.Length != nodes)
                throw Json.Expected("a node");
            // A root cannot lead into a loop if each branch is reached in only one way.
            var reached = new HashSet<int>();
            foreach (int[] some in new[] { roots, below, above })
            {
                if (Array.Exists(some, node => node >= 0 && !reached.Add(node)))
                    throw Json.Expected("a tree");
            }
        }

        public override void Run(ProgramState state)
        {
            foreach (Register result in results) result.Value = 0;
            foreach (int root in roots)
            {
                int node = root;
                while (node >= 0)
                    node = operands[node].Value <= thresholds[node] ? below[node] : above[node];
                int leaf = (-1 - node) * results.Length;
                foreach (Register result in results) result.Value += leaves[leaf++];
            }
        }

        int ReadNode(Json number)
        {
            int node = number.Integer;
            bool exists = node < operands.Length && -(long)node * results.Length <= leaves.Length;
            return exists ? node : throw Json.Expected("a node");
        }
    }
}
