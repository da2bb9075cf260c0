/** The attributes that set the framework's own source generators to work. It is an extended regular expression too. */
export const USES_GENERATOR =
  /GeneratedRegex|RegexGenerator|LibraryImport|JsonSerializable|GeneratedCom(Class|Interface)|JS(Im|Ex)port/;
