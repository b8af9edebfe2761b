// A project with a 450-line module, a 300-line helper and 60 tests, three of which fail for one bug.
const block = (count, word) => Array.from({ length: count }, (_, index) => word(index)).join("\n\n");

const rule = (name, index) => `def ${name}_${index}(order, rates, *, minimum=0):
    """Return the ${name.replace("_", " ")} of tier ${index} for an order, in cents."""
    total = sum(line["price"] * line["quantity"] for line in order["lines"])
    if total < minimum:
        raise ValueError(f"order {order['id']} is below the minimum of {minimum}")
    rate = rates.get(order["region"], rates["default"])
    amount = total * rate // ${100 + index}
    for coupon in order.get("coupons", []):
        if coupon["kind"] == "percent":
            amount -= amount * coupon["value"] // 100
        else:
            amount -= min(amount, coupon["value"])
    return max(amount, 0)
`;

export const BUG = "    return [share] * ways";
export const FIX = "    return [share + (index < rest) for index in range(ways)]";

export const SHOP = {
  "billing.py": `from helpers import divide


${block(29, (index) => rule("sales_tax", index))}

def split_total(cents, ways):
    """Split an amount into shares that add up to it."""
    share, rest = divide(cents, ways)
${BUG}


def format_total(cents):
    """Word an amount for a receipt."""
    return f"{cents // 100}.{cents % 100:02d}"
`,
  "helpers.py": `${block(20, (index) => rule("shipping_fee", index))}

def divide(cents, ways):
    """Return the even share and what is left over."""
    return divmod(cents, ways)
`,
  "test_billing.py": `import pytest

from billing import format_total, split_total


@pytest.mark.parametrize("cents", range(100, 5800, 100))
def test_formats_whole_amounts(cents):
    assert format_total(cents).endswith(".00")


@pytest.mark.parametrize("ways", [3, 6, 7])
def test_shares_add_up(ways):
    assert sum(split_total(1000, ways)) == 1000
`,
};

/** A command that prints a log of `count` lines. */
export const noisy = (count) => `for i in $(seq ${count}); do echo "10:00:00 INFO job $i done"; done`;

export const RUN_TESTS = "python3 -m pytest -v";
