<?xml version="1.0"?>
<ruleset name="runtime">
  <description>PSR-12, as far as it suits the declarations of PHP's own builtins.</description>

  <file>runtime/extensions</file>
  <arg name="extensions" value="php"/>
  <arg name="basepath" value="."/>
  <arg value="s"/>

  <rule ref="PSR12">
    <!-- PHP chose the names, and has them in the global namespace. Internal ones start with two underscores. -->
    <exclude name="PSR1.Classes.ClassDeclaration"/>
    <exclude name="PSR1.Methods.CamelCapsMethodName"/>
    <exclude name="PSR2.Classes.PropertyDeclaration.Underscore"/>
    <exclude name="PSR2.Methods.MethodDeclaration.Underscore"/>
    <exclude name="Squiz.Classes.ValidClassName"/>

    <!-- An empty body, which every native has, is written as {} on the declaration's line. -->
    <exclude name="Squiz.WhiteSpace.ScopeClosingBrace.ContentBefore"/>
    <exclude name="Squiz.Functions.MultiLineFunctionDeclaration.BraceOnSameLine"/>
    <exclude name="PSR2.Classes.ClassDeclaration.OpenBraceNewLine"/>

    <!-- A file's opening comment may stand directly under the opening tag. -->
    <exclude name="PSR12.Files.FileHeader.SpacingAfterBlock"/>

    <!-- These refuse a `for` with no step, and a long foreach that breaks before `as`. -->
    <exclude name="PSR12.ControlStructures.ControlStructureSpacing.SpaceBeforeCloseBrace"/>
    <exclude name="Squiz.ControlStructures.ForEachLoopDeclaration.SpacingBeforeAs"/>

    <!-- PHP_CodeSniffer 3.7 misreads typed constants, property hooks and first-class callables. -->
    <exclude name="Generic.NamingConventions.UpperCaseConstantName"/>
    <exclude name="PSR12.Functions.NullableTypeDeclaration.UnexpectedCharactersFound"/>
    <exclude name="PSR2.Classes.PropertyDeclaration.Multiple"/>
    <exclude name="PSR2.Classes.PropertyDeclaration.ScopeMissing"/>
  </rule>

  <!-- Its typed constants are named after keywords, which cannot be parsed at all. -->
  <exclude-pattern>reflection/records.php</exclude-pattern>

  <rule ref="Squiz.Functions.MultiLineFunctionDeclaration.Indent">
    <exclude-pattern>spl/file_info.php</exclude-pattern>
  </rule>
  <rule ref="Squiz.Functions.FunctionDeclarationArgumentSpacing.SpaceAfterEquals">
    <exclude-pattern>spl/file_info.php</exclude-pattern>
  </rule>
  <rule ref="PSR12.Operators.OperatorSpacing">
    <exclude-pattern>standard/variables.php</exclude-pattern>
    <exclude-pattern>filter/validate.php</exclude-pattern>
  </rule>
  <rule ref="Generic.Files.LineLength">
    <exclude-pattern>streams/whole_files.php</exclude-pattern>
  </rule>
</ruleset>
