// The class GMP: its making, its casts and its operators.
#include "numbers.h"
#include "core/overloads.h"

#include <limits.h>

enum { OPERAND_COUNT = 3 };

bool number_parse(mpz_ptr number, String *text, int base) {
    const char *digits = text->data;
    while (byte_is(*digits, BYTE_SPACE)) digits++;
    char letter = digits[0] == '0' ? byte_lower(digits[1]) : 0;
    int announced = letter == 'x' ? 16 : letter == 'o' ? 8 : letter == 'b' ? 2 : 0;
    if (announced && (base == 0 || base == announced)) return mpz_set_str(number, digits + 2, announced) == 0;
    return mpz_set_str(number, digits, base) == 0;
}

String *number_text(mpz_srcptr number, int base) {
    String *text = string_allocate(mpz_sizeinbase(number, base < 0 ? -base : base) + 2);
    mpz_get_str(text->data, base, number);
    return string_truncate(text, text->data + strlen(text->data));
}

bool number_has_room(double bits) {
    if (bits < (double)INT_MAX * GMP_NUMB_BITS / 2) return true;
    throw_error(&class_ValueError, "The result is too large for GMP");
    return false;
}

// NULL if it is a string that holds no integer.
static mpz_srcptr operand(Value value, int64_t slot) {
    static mpz_t operands[OPERAND_COUNT];
    if (value.tag == TAG_OBJECT) return number_of(as_object(value));
    mpz_ptr number = operands[slot];
    if (!number->_mp_d) mpz_init(number);
    if (value.tag == TAG_STRING) return number_parse(number, as_string(value), 0) ? number : NULL;
    mpz_set_si(number, value.bits);
    return number;
}

mpz_srcptr number_argument(Value value, int64_t position) {
    if (pending_exception) return NULL;
    return operand(value, position - 1) ?: REJECT_ARGUMENT(position, "is not an integer string");
}

static bool is_instance(Value value) { return value.tag == TAG_OBJECT && as_object(value)->class == &class_GMP; }
static bool is_scalar(Value value) { return value.tag >= TAG_FALSE && value.tag <= TAG_STRING; }

// A float or a bool becomes an int. This may warn, and so must come before any operand is read.
static Value narrowed(Value value) {
    if (is_instance(value) || value.tag == TAG_INT || value.tag == TAG_STRING || pending_exception) return value;
    if (value.tag == TAG_FLOAT && float_fits_int(as_float(value)))
        return int_value(float_to_int_implicitly(as_float(value)));
    if (value.tag == TAG_FALSE || value.tag == TAG_TRUE) return int_value(value.tag == TAG_TRUE);
    throw_error(&class_TypeError, "Number must be of type GMP|string|int, %s given", value_type_name(value));
    return NULL_VALUE;
}

static void refuse_text(void) { throw_error(&class_ValueError, "Number is not an integer string"); }

static bool read_operands(Value left, Value right, mpz_srcptr numbers[2]) {
    left = narrowed(left);
    right = narrowed(right);
    if (pending_exception) return false;
    if ((numbers[0] = operand(left, 0)) && (numbers[1] = operand(right, 1))) return true;
    return refuse_text(), false;
}

static int64_t compare(Value left, Value right) {
    mpz_srcptr numbers[2];
    if (!read_operands(left, right, numbers)) return 1;
    int order = mpz_cmp(numbers[0], numbers[1]);
    return (order > 0) - (order < 0);
}

// The right side of `**`, `<<` and `>>` is a count.
static Value operate_with_count(int64_t update, Value left, Value right) {
    if (!(is_instance(right) || is_scalar(right)) || !(is_instance(left) || is_scalar(left))) {
        const char *symbol = update == UPDATE_POWER ? "**" : update == UPDATE_SHIFT_LEFT ? "<<" : ">>";
        throw_error(&class_TypeError, "Unsupported operand types: %s %s %s", value_type_name(left), symbol,
                    value_type_name(right));
        return NULL_VALUE;
    }
    bool is_whole = true;
    if (right.tag == TAG_STRING) right = string_to_number(as_string(right)->data, as_string(right)->length, &is_whole);
    else if (!is_instance(right)) right = int_value(value_to_int(right));
    if (!is_whole || !(right.tag == TAG_INT || is_instance(right))) return refuse_text(), NULL_VALUE;
    mpz_srcptr numbers[2];
    if (!read_operands(left, right, numbers)) return NULL_VALUE;
    if (mpz_sgn(numbers[1]) < 0) {
        throw_error(&class_ValueError, "%s must be greater than or equal to 0",
                    update == UPDATE_POWER ? "Exponent" : "Shift");
        return NULL_VALUE;
    }
    unsigned long count = mpz_fits_ulong_p(numbers[1]) ? mpz_get_ui(numbers[1]) : ULONG_MAX;
    double growth = update == UPDATE_POWER ? mpz_sizeinbase(numbers[0], 2) - 1 : update == UPDATE_SHIFT_LEFT;
    if (!number_has_room(growth * count)) return NULL_VALUE;
    Object *result = number_new();
    (update == UPDATE_POWER        ? mpz_pow_ui
     : update == UPDATE_SHIFT_LEFT ? mpz_mul_2exp
                                   : mpz_fdiv_q_2exp)(number_of(result), numbers[0], count);
    return object_value(result);
}

static Value operate(int64_t update, Value left, Value right) {
    static void (*const operations[])(mpz_ptr, mpz_srcptr, mpz_srcptr) = {
        [UPDATE_ADD] = mpz_add,       [UPDATE_SUBTRACT] = mpz_sub, [UPDATE_MULTIPLY] = mpz_mul,
        [UPDATE_DIVIDE] = mpz_tdiv_q, [UPDATE_MODULO] = mpz_mod,   [UPDATE_BIT_AND] = mpz_and,
        [UPDATE_BIT_OR] = mpz_ior,    [UPDATE_BIT_XOR] = mpz_xor,
    };
    if (update == OPERATOR_BIT_NOT) return operate(UPDATE_SUBTRACT, int_value(-1), left);
    if (!operations[update]) return operate_with_count(update, left, right);
    mpz_srcptr numbers[2];
    if (!read_operands(left, right, numbers)) return NULL_VALUE;
    if ((update == UPDATE_DIVIDE || update == UPDATE_MODULO) && !mpz_sgn(numbers[1])) {
        throw_error(&class_DivisionByZeroError, "%s by zero", update == UPDATE_DIVIDE ? "Division" : "Modulo");
        return NULL_VALUE;
    }
    Object *result = number_new();
    operations[update](number_of(result), numbers[0], numbers[1]);
    return object_value(result);
}

static Value cast(Object *object, Cast kind) {
    mpz_srcptr number = number_of(object);
    if (kind == CAST_BOOL) return bool_value(mpz_sgn(number));
    if (kind == CAST_STRING) return string_value(number_text(number, 10));
    bool is_int = kind == CAST_INT || (kind == CAST_NUMBER && mpz_fits_slong_p(number));
    return is_int ? int_value(mpz_get_si(number)) : float_value(mpz_get_d(number));
}

static void initialize(Object *object) { mpz_init(number_of(object)); }
static void release(Object *object) { mpz_clear(number_of(object)); }
static void copy(Object *object, Object *original) { mpz_init_set(number_of(object), number_of(original)); }

static Array *properties(Object *object, int purpose) {
    if (purpose != PURPOSE_DEBUG) return NULL;
    Array *shown = object->dynamic ? array_copy(object->dynamic) : array_new_hash(1);
    array_set_string(shown, LITERAL("num"), cast(object, CAST_STRING));
    return shown;
}

static const Overloads overloads = {.cast = cast, .compare = compare, .operate = operate};

const NativeClass gmp_native = {.size = sizeof(mpz_t),
                                .initialize = initialize,
                                .free = release,
                                .clone = copy,
                                .properties = properties,
                                .overloads = &overloads};

void php_GMP___construct(Object *this, Value value, int64_t base) {
    if (base && (base < 2 || base > 62)) (void)REJECT_ARGUMENT(2, "must be 0 or between 2 and 62");
    else if (value.tag == TAG_INT) mpz_set_si(number_of(this), value.bits);
    else if (!number_parse(number_of(this), as_string(value), base))
        (void)REJECT_ARGUMENT(1, "is not an integer string");
}

Object *php_gmp_init(Value value, int64_t base) {
    Object *result = number_new();
    php_GMP___construct(result, value, base);
    return pending_exception ? (object_release(result), NULL) : result;
}

bool php___gmp_restore(Object *object, String *text, int64_t base) {
    return number_parse(number_of(object), text, base);
}
