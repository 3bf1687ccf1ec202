<?php
declare(strict_types=1);
// A bytecode machine with enums, match and typed properties.
enum Op: int
{
    case Push = 0;
    case Load = 1;
    case Store = 2;
    case Add = 3;
    case Mul = 4;
    case Mod = 5;
    case Less = 6;
    case JumpUnless = 7;
    case Jump = 8;
    case Halt = 9;
}
final readonly class Instruction
{
    public function __construct(public Op $op, public int $argument = 0) {}
}
final class Machine
{
    /** @var list<int> */ private array $stack = [];
    private array $slots = [0, 0, 0];
    private int $counter = 0;
    public int $steps = 0;
    public function __construct(private readonly array $code) {}
    private function push(int $value): void
    {
        $this->stack[] = $value;
    }
    private function pop(): int
    {
        if (!$this->stack) {
            throw new UnderflowException('empty');
        }
        return array_pop($this->stack);
    }
    public function run(): int
    {
        while (true) {
            $instruction = $this->code[$this->counter++];
            $this->steps++;
            switch ($instruction->op) {
                case Op::Push:
                    $this->push($instruction->argument);
                    break;
                case Op::Load:
                    $this->push($this->slots[$instruction->argument]);
                    break;
                case Op::Store:
                    $this->slots[$instruction->argument] = $this->pop();
                    break;
                case Op::Jump:
                    $this->counter = $instruction->argument;
                    break;
                case Op::JumpUnless:
                    if ($this->pop() === 0) {
                        $this->counter = $instruction->argument;
                    }
                    break;
                case Op::Halt:
                    return $this->slots[1];
                default:
                    $right = $this->pop();
                    $left = $this->pop();
                    $this->push(
                        match ($instruction->op) {
                            Op::Add => $left + $right,
                            Op::Mul => $left * $right,
                            Op::Mod => $left % $right,
                            Op::Less => (int) ($left < $right),
                        },
                    );
            }
        }
    }
}
$limit = 400000 * (int) ($argv[1] ?? 1);
$source = "1 0,0 $limit,6,7 18,1 1,0 31,4,1 0,3,0 1000003,5,2 1,1 0,0 1,3,2 0,8 0,9,9";
$code = array_map(function (string $text): Instruction {
    $parts = explode(' ', $text);
    return new Instruction(Op::from((int) $parts[0]), (int) ($parts[1] ?? 0));
}, explode(',', $source));
$machine = new Machine($code);
printf("%d after %d steps\n", $machine->run(), $machine->steps);
